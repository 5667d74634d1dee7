<?xml version="1.0" encoding="UTF-8"?>
<Response>
{% for body in bodies %}
<Message>{{ body }}</Message>
{% endfor %}
</Response>
