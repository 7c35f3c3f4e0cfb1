"""Where ``horsesense serve`` puts the site, to which a panel in Jupyter links."""

DEFAULT_PORT = 8000
LOCAL_ADDRESS = f"http://127.0.0.1:{DEFAULT_PORT}/"
