"""Games between bots, which are programs that speak the bot protocol."""
