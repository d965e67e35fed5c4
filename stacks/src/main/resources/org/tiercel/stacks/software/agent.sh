#!/bin/sh
# Starts this server's components, each once it has the values that it needs. Runs at every boot.
home=${TIERCEL_ROOT:-}/var/lib/tiercel-stack

# call PATH [CURL OPTION...]: asks until the gateway says 200, and leaves its answer in the file "answer".
call() {
  url=$(cat "$home/gateway")/v1/$component/$1
  shift
  while :; do
    status=$(curl -sS --noproxy '*' --max-time 30 -K "$home/token" -o answer -w '%{http_code}' "$@" "$url")
    case $status in
      200) return 0 ;;
      202) ;; # The gateway has waited already.
      400 | 413) return 1 ;;
      401) sleep 30 ;;
      *) sleep 2 ;;
    esac
  done
}

fail() {
  tail -c 2000 output >last-output
  call failed --data-urlencode "why=$1" --data-urlencode output@last-output
  exit 1
}

run() {
  cd "$1" || exit
  component=${1##*/}
  rm -rf provided
  mkdir provided
  : >output
  call join -d ''
  while read -r value; do
    call "needs/$value" && mv answer "env/$value"
  done <needs
  call running -d ''
  # A value is only ever the contents of a variable.
  set --
  for file in env/*; do
    [ ! -f "$file" ] || set -- "$@" "${file#env/}=$(cat "$file")"
  done
  (
    umask 022
    export PATH="$home/bin:$PATH" TIERCEL_PROVIDED="$PWD/provided"
    for variable; do
      # shellcheck disable=SC2163
      export "$variable"
    done
    exec ./start
  ) >output 2>&1 </dev/null || fail "its script exited with $?"
  # curl leaves out an empty file, so each name is also given under "-".
  set -- -d ''
  for file in provided/*; do
    [ ! -f "$file" ] || set -- "$@" --data-urlencode "${file#provided/}@$file" -d "-=${file#provided/}"
  done
  call 'done' "$@" || fail "$(cat answer)"
}

# A server that was made from a snapshot of this one must not speak for it.
[ "$(cat "${TIERCEL_ROOT:-}/var/lib/cloud/data/instance-id" 2>/dev/null)" = "$(cat "$home/instance-id")" ] || exit 0

umask 077
# cloud-init sets none.
export HOME="${HOME:-/root}"
for folder in "$home"/components/*; do
  run "$folder" >>"$home/log" 2>&1 </dev/null &
done
