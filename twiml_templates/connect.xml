<?xml version="1.0" encoding="UTF-8"?>
<Response>
<Connect action="{{ action }}" method="POST">
<ConversationRelay url="{{ url }}" language="{{ voice.language }}"{{ voice.by_relay | xmlattr }}
        interruptible="any" reportInputDuringAgentSpeech="any" ignoreBackchannel="true" dtmfDetection="true"
        events="speaker-events"{{ {"hints": hints or none} | xmlattr }}>
{% for each in voices %}
<Language code="{{ each.language }}"{{ each.by_relay | xmlattr }}/>
{% endfor %}
{% for name, value in parameters.items() %}
<Parameter name="{{ name }}" value="{{ value }}"/>
{% endfor %}
</ConversationRelay>
</Connect>
</Response>
