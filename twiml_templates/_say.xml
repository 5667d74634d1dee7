{% macro say(sentences, slow) %}
{% for text, voice in sentences %}
<Say voice="{{ voice.name }}" language="{{ voice.language }}">
  {%- if slow %}<prosody rate="80%">{{ text }}</prosody>{% else %}{{ text }}{% endif -%}
</Say>
{% endfor %}
{% endmacro %}
