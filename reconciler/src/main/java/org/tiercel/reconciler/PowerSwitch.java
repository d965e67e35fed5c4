package org.tiercel.reconciler;

/** One host's power. Each call returns within its device's timeout. */
interface PowerSwitch {
    /** What is answered here is only a claim: {@link #status} confirms it. */
    FenceAgent.Answer off() throws InterruptedException;

    FenceAgent.Answer status() throws InterruptedException;
}
