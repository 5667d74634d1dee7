"""The waitlist: joining it, leaving it, and answering its offers."""
