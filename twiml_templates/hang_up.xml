<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
<Response>
{{ say(statements, reply.slow) }}
<Hangup/>
</Response>
