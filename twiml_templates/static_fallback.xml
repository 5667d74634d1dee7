<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
<Response>
{{ say([before], false) }}
<Dial timeout="30" callerId="{{ caller_id }}"><Number>{{ number }}</Number></Dial>
{{ say([after], false) }}
</Response>
