"""Rules for what must never be missed or assumed. No model can clear their alarm, or give a yes."""
