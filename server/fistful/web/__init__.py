"""The server as browsers reach it, by Socket.IO and HTTP."""
