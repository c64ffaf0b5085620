"""The command line and the WebSocket server."""
