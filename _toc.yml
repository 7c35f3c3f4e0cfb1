format: jb-book
root: book/index
parts:
  - caption: Play
    chapters:
      - file: book/scorekeeper
      - file: book/tracker
  - caption: Basketball
    chapters:
      - file: notebooks/best-of
      - file: notebooks/horse-turns
      - file: notebooks/horse-special-cases
      - file: notebooks/horse-match
  - caption: The derby
    chapters:
      - file: notebooks/derby-odds
      - file: notebooks/derby-kitty
      - file: notebooks/derby-race
      - file: notebooks/derby-board
  - caption: Your turn
    chapters:
      - file: notebooks/evidence
      - file: notebooks/what-if
  - caption: The articles
    chapters:
      - file: book/figures
      - file: book/claims
      - file: book/sources
  - caption: Manual
    chapters:
      - file: book/on-the-site
      - file: book/live-cells
      - file: book/on-the-court
      - file: book/game-night
      - file: book/teachers
      - file: book/running
      - file: book/reports
      - file: book/command-line
      - file: book/files
      - file: book/api
      - file: book/publishing
      - file: book/changelog
  - caption: For developers
    chapters:
      - file: book/contributing
      - file: book/speed
