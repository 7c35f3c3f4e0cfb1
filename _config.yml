title: Horse Sense
author: the Horse Sense contributors
copyright: "2026"

exclude_patterns:
  [".*", "**/.*", _build, venv, lib, book/horsesense_book, tests, dist, reports, README.md,
   CHANGELOG.md, "*.ipynb"]
only_build_toc_files: true

execute:
  execute_notebooks: force
  timeout: 300
  stderr_output: remove-warn

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  home_page_in_navbar: true

# With an address, here or in HORSESENSE_REPOSITORY, the site gets repository and Binder buttons.
repository:
  url: ""
  branch: main

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.githubpages
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - horsesense_book.website.extension
  recursive_update: true
  config:
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true # a kernel cuts up printed text by the clock
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_ipywidgets_js: {} # the default loads two scripts from a CDN
    myst_heading_anchors: 3
    mathjax_path: tex-svg.js # the extension copies it into the site
    mathjax3_config:
      options: { enableMenu: false } # the menu loads files that the site does not carry
    html_favicon: book/icon.svg
    html_context: { default_mode: auto }
    html_theme_options:
      navbar_persistent: [] # without this the phone menu does not open
      use_fullscreen_button: false
      enable_search_shortcuts: false # Sphinx would take "/" from a reader who is typing code
    autodoc_member_order: bysource
    autodoc_typehints: none
    autodoc_preserve_defaults: true
    napoleon_custom_sections: [[Attributes, params_style]]
    add_module_names: false
    toc_object_entries: false
