"""Holds the exit while a daemon thread is in a native library, where stopping it would abort the process."""

import atexit
import threading

# Held around native work, and never around a download, which the exit must not wait for.
NATIVE_LOADING = threading.Lock()
# Never released, so that no more such work begins.
atexit.register(NATIVE_LOADING.acquire)
