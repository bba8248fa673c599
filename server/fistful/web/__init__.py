"""Socket.IO and HTTP: the only part of the server that waits on anything."""
