<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
<Response>
{{ say(statements, reply.slow) }}
<Dial action="{{ action }}" method="POST" timeout="25"{{ {"callerId": caller_id} | xmlattr }}>
<Number{{ {"url": briefing_url} | xmlattr }}>{{ reply.number }}</Number>
</Dial>
</Response>
