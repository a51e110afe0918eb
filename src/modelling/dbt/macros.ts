/** The macros that every generated project has. They hold no SQL of a model. */
export const sharedMacros = `{# Loads a model with the statements in its own macro, which stage and validate its rows, then publish them. #}
{% materialization keyprobe_incremental, default %}
  {% if this.identifier != model.name %}
    {{ exceptions.raise_compiler_error(model.name ~ ' cannot take an alias. Rename the model in the spec instead.') }}
  {% endif %}
  {% set meta = config.get('meta') %}
  {% set relation = this.incorporate(type=meta.keyprobe_type) %}
  {% do keyprobe_prepare_session() %}
  {{ run_hooks(pre_hooks, inside_transaction=false) }}
  {{ run_hooks(pre_hooks, inside_transaction=true) }}
  {{ context[meta.keyprobe_macro](sql) }}
  {{ run_hooks(post_hooks, inside_transaction=true) }}
  {% do apply_grants(relation, config.get('grants'), should_revoke=true) %}
  {% do adapter.commit() %}
  {{ run_hooks(post_hooks, inside_transaction=false) }}
  {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% macro keyprobe_prepare_session() %}
  {% set wanted = var('keyprobe_target') %}
  {% set found = namespace(name=target.type) %}
  {% if target.type == 'trino' %}
    {% set read = graph.sources.values() | selectattr('unique_id', 'in', model.depends_on.nodes) | map(attribute='database') | map('lower') | list %}
    {% for catalog, connector in run_query('select catalog_name, connector_name from system.metadata.catalogs') %}
      {% if catalog == this.database | lower %}
        {% set found.name = 'trino with ' ~ connector %}
      {% elif catalog in read and connector.startswith('hive') %}
        {# A Hive catalog rounds a source's timestamps to milliseconds by default, which would change keys. #}
        {% do run_query('set session ' ~ adapter.quote(catalog) ~ ".timestamp_precision = 'NANOSECONDS'") %}
      {% endif %}
    {% endfor %}
  {% endif %}
  {% if not found.name.startswith(wanted) %}
    {{ exceptions.raise_compiler_error('This project was generated for ' ~ wanted ~ ', and the target is ' ~ found.name ~ '. Generate it again with another --dialect or --table-format.') }}
  {% endif %}
{% endmacro %}

{# The rows that a table has from earlier runs. Before its first run, "empty" selects none with the same columns. #}
{% macro keyprobe_built(name, empty) %}
  {% set built = execute and adapter.get_relation(this.database, this.schema, name) %}
  {% set dropped = built and should_full_refresh() and ['model', model.package_name, name] | join('.') in selected_resources %}
  {{ return(built if built and not dropped else '(' ~ empty ~ ')') }}
{% endmacro %}

{% macro keyprobe_has_dates() %}
  {{ return(var('load_date', none) or var('load_from', none) or var('load_to', none)) }}
{% endmacro %}

{% macro keyprobe_day(name, open_end) %}
  {% set day = var(name, var('load_date', open_end)) | string %}
  {% set parts = modules.re.fullmatch('([0-9]{4})-?([0-9]{2})-?([0-9]{2})', day) %}
  {% if not parts %}
    {{ exceptions.raise_compiler_error('"' ~ day ~ '" is not a load date. Write it as 2021-01-02.') }}
  {% endif %}
  {{ return(parts.groups() | join('-')) }}
{% endmacro %}

{# On Trino a table is replaced by two renames. This finishes or undoes the swap of a run that was killed between them. #}
{% macro keyprobe_recover(suffix) %}
  {% for node in (graph.nodes.values() if execute else []) if node.config.materialized == 'keyprobe_incremental' %}
    {% for name in [node.alias, node.alias ~ '_rejects'] %}
      {% set aside = adapter.get_relation(node.database, node.schema, name ~ suffix) %}
      {% if aside and adapter.get_relation(node.database, node.schema, name) %}
        {% do adapter.drop_relation(aside) %}
      {% elif aside %}
        {% do adapter.rename_relation(aside, aside.incorporate(path={'identifier': name})) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
{% endmacro %}`;
