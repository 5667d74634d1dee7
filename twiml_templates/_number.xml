{# Each w waits half a second, for the switchboard to start listening. #}
{% macro number_to_dial(number, url=none) %}
{% set keys = "wwww" ~ number | extension if number | extension else none %}
<Number{{ {"url": url, "sendDigits": keys} | xmlattr }}>{{ number | without_extension }}</Number>
{%- endmacro %}
