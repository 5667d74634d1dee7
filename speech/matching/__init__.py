"""Which of a known set some words mean: a name, an option, a stock phrase or an example."""
