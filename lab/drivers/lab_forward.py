"""Passes TCP connections on: lab_forward.py DEVICE ADDRESS TARGET PORT….

It takes only what arrives on DEVICE, so its ADDRESS is of no use to a neighbour of the machine.
"""

import asyncio
import contextlib
import socket
import sys
from functools import partial


async def pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()


async def forward(target: str, port: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        answers, requests = await asyncio.open_connection(target, port)
        await asyncio.gather(pump(reader, requests), pump(answers, writer))


async def serve(device: str, address: str, target: str, *ports: str) -> None:
    servers = []
    for port in map(int, ports):
        # Named as TCP, or asyncio would leave Nagle's algorithm on.
        listener = socket.socket(proto=socket.IPPROTO_TCP)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, device.encode())
        listener.bind((address, port))
        servers.append(await asyncio.start_server(partial(forward, target, port), sock=listener))
    print("Ready: forwarding", flush=True)
    await asyncio.gather(*(server.serve_forever() for server in servers))


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
