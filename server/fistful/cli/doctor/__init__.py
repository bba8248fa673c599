"""`fistful doctor`: what stands between the players and the server, as far as can be seen from outside a browser."""
