web: ivr serve
