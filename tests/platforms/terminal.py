"""Runs animc as in a terminal of its own, where Ctrl-C reaches every process that is attached to it."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager

ANIMC = [sys.executable, "-m", "animc"]
NEW_CONSOLE = {"creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0)}

# Windows lets only a process on a console send Ctrl-C there. This one does so when its input ends.
_ON_WINDOWS = """
import ctypes, os, signal, subprocess, sys, threading
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
process = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
threading.Thread(target=lambda: os._exit(process.wait())).start()
sys.stdin.read()
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
process.wait()
"""
# A shell's background job would hand down that Ctrl-C is ignored.
_ELSEWHERE = "import os, signal, sys; signal.signal(2, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])"


@contextmanager
def in_a_terminal(*arguments):
    starter = _ON_WINDOWS if sys.platform == "win32" else _ELSEWHERE
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    command = [sys.executable, "-c", starter, *ANIMC, *arguments]
    with subprocess.Popen(
        command, encoding="utf-8", start_new_session=True, **NEW_CONSOLE, **pipes
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                press_ctrl_c(process)


def press_ctrl_c(process):
    """The exit status and the messages."""
    if sys.platform != "win32":
        os.killpg(process.pid, signal.SIGINT)
    messages = process.communicate(timeout=120)[1]
    return process.returncode, messages
