"""python-socketio, with its traps closed. Every use of its internals is in this package.

The library keeps the handshake, the pings and the sending half of long polling. Messages in play go around it,
because it drops malformed ones with no ack, queues without bound, and spends several tasks on each recipient.
"""
