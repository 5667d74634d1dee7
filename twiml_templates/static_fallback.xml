<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
{% from "_number.xml" import number_to_dial %}
<Response>
{{ say([before], false) }}
<Dial timeout="30" callerId="{{ caller_id }}">{{ number_to_dial(number) }}</Dial>
{{ say([after], false) }}
</Response>
