"""The tools that the GM can call. `toolbox.py` lists them."""
