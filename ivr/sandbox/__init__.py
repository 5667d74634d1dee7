"""Stand-ins for the services that the line talks to, written from their contracts."""
