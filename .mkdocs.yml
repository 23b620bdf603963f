site_name: bayesnull
site_dir: .site
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
validation:
  anchors: warn
  omitted_files: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }
            filters: ["!^_", "!^(form|check|log_kernel|log_mass|bulk|stretch|mapped|bound|parameters)$"]
            heading_level: 3
            show_root_toc_entry: false
            show_source: false
nav:
  - Quick start: index.md
  - Guides:
      - guides/choosing-h1.md
      - guides/models-and-tables.md
      - guides/t-tests.md
      - guides/contrasts.md
      - guides/robustness.md
      - guides/unconscious-knowledge.md
      - guides/gallistel.md
      - guides/planning.md
      - guides/reporting.md
      - guides/large-tables.md
      - coming-from.md
  - Reference:
      - api.md
      - sources.md
      - methods.md
      - speed.md
      - changelog.md
  - Extending:
      - adding-a-prior.md
      - adding-an-adapter.md
      - development.md
