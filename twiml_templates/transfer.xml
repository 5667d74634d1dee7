<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
{% from "_number.xml" import number_to_dial %}
<Response>
{{ say(statements, reply.slow) }}
<Dial action="{{ action }}" method="POST" timeout="25"{{ {"callerId": caller_id} | xmlattr }}>
{{ number_to_dial(reply.number, briefing_url) }}
</Dial>
</Response>
