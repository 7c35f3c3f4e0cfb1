// The editor of a live cell.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// Tab is left unbound, so that it moves on to the buttons. Colours come from the site's styles.
export function edit({ parent, doc, selection, label, changed }) {
  const view = new EditorView({
    parent,
    doc,
    selection,
    extensions: [
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
    ],
  });
  return {
    get: () => view.state.doc.toString(),
    set: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    focus(scrollLeft) {
      view.focus();
      view.scrollDOM.scrollLeft = scrollLeft;
      view.dispatch({ effects: EditorView.scrollIntoView(selection.head, { xMargin: 24 }) });
    },
  };
}
