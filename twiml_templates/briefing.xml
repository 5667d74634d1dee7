<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
<Response>
<Gather action="{{ action }}" method="POST" input="dtmf" numDigits="1" timeout="6">
{{ say(briefing, false) }}
</Gather>
<Hangup/>
</Response>
