"""A further web process on the socket of `termloom serve`: `python -m termloom.server.web_node FILE_DESCRIPTOR`."""

import socket
import sys
from importlib import import_module

import django

from termloom.server.children import end_with_parent

if __name__ == "__main__":
    end_with_parent()
    django.setup()
    import_module("termloom.server.serving").answer_requests(socket.socket(fileno=int(sys.argv[1])))
