{% extends "ask.xml" %}
{% block after_prompt %}<Pause length="1"/>{% endblock %}
