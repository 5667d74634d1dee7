<?xml version="1.0" encoding="UTF-8"?>
{% from "_say.xml" import say %}
<Response>
{{ say(statements, reply.slow) }}
<Gather action="{{ action }}" method="POST" input="speech dtmf" actionOnEmptyResult="true"
        language="{{ voice.language }}" speechModel="{{ voice.recogniser }}" profanityFilter="false"
        timeout="{{ reply.listening.wait }}" speechTimeout="{{ reply.listening.pause }}"
        {{- {"numDigits": reply.listening.key_count, "hints": hints or none} | xmlattr }}>
{{ say(prompt, reply.slow) }}
{% block after_prompt %}{% endblock %}
</Gather>
</Response>
