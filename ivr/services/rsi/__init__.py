"""RSI, the practice's scheduling system. Flows import only `models` and `operations`."""
