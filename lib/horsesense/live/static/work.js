// "Download my work": the chapter's own notebook, with the reader's text and marks put into it.

const shownAs = (text) => ({ output_type: "display_data", data: { "text/plain": text }, metadata: {} });

function withWork(notebook, student) {
  const marks = [];
  const tagged = (cell, tag) => cell.metadata.tags?.includes(tag);
  const kept = notebook.cells.slice(0, notebook.cells.findIndex(({ source }) => source.join("") === "## Solutions"));
  const waiting = [...cells];
  for (const stored of kept.filter((cell) => cell.cell_type === "code")) {
    const index = waiting.findIndex(({ original }) => original === stored.source.join(""));
    const [cell] = index < 0 ? [] : waiting.splice(index, 1);
    // The stored outputs are for the book's parameters. Running the notebook makes the reader's.
    Object.assign(stored, { outputs: [], execution_count: null }, cell && { source: cell.source });
    if (cell?.role === "exercise") stored.outputs = [shownAs(cell.shown.querySelector("p").textContent)];
    if (cell?.edited) stored.metadata = { tags: [...stored.metadata.tags, "raises-exception"] };
    if (!cell?.exercise) continue;
    const mark = cell.verdict.textContent;
    if (mark) stored.outputs = [shownAs(mark)];
    const outcome = mark ? (cell.mark.right ? "Right" : "Not yet") : cell.edited ? "Not checked" : "Not answered";
    marks.push(`| ${parseInt(cell.exercise.shown.querySelector("p").textContent)} | ${outcome} |`);
  }
  // On the page no cell sees a spare one, so here they go last, and are not run.
  const spares = withRole("spare").filter(({ edited }) => edited).map(({ source }, n) => ({ id: `spare-${n}`, cell_type: "markdown", source: `From the spare cell:\n\n${source.replace(/^/gm, "    ")}`, metadata: {} }));
  const source = [`**The work of ${student.replace(/[!-/:-@[-`{-~]/g, (sign) => `&#${sign.charCodeAt(0)};`)}.** This table is as the site marked it. Running the cells gives a fresh mark under each exercise.`, "", "| Exercise | Mark |", "| --- | --- |", ...marks].join("\n");
  const [title, ...rest] = kept.filter((cell) => !tagged(cell, "spare"));
  return { ...notebook, cells: [title, { id: "my-work", cell_type: "markdown", source, metadata: {} }, ...rest, ...spares] };
}

async function downloadWork(said, student) {
  const name = location.pathname.split("/").pop().replace(".html", "");
  if (signature(stepsOf(opening)) !== signature(settled) || jobs.length) {
    opening[0].unfold();
    return (said.textContent = jobs.length ? "Wait for the running cell, or stop it." : "First run your parameters, at the top of the page, so that the questions and marks are yours.");
  }
  const others = cells.filter((cell) => cell.mark && cell.edited && cell.verdict.hidden && cell.ranAs === null);
  if (others.length) return (said.textContent = "Some of your answers were marked for other numbers or have changed. Open your own link again, or check them again here.");
  if (!student) return (said.textContent = "Type your name first.");
  const response = await fetch(new URL(`_sources/notebooks/${name}.ipynb`, site)).catch(() => null);
  if (!response?.ok) return (said.textContent = "This needs the network. Your work is kept in this browser.");
  const file = new Blob([JSON.stringify(withWork(await response.json(), student), null, 1)], { type: "application/x-ipynb+json" });
  const link = make("a", { href: URL.createObjectURL(file), download: `${name}-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.ipynb` });
  link.click();
  said.textContent = `Saved as ${link.download}, with your parameters, edits, answers and marks.`;
}

if (location.protocol !== "file:") {
  const said = make("span", { className: "hs-whose", role: "status" });
  const student = make("input", { type: "text", placeholder: "Your name", ariaLabel: "Your name" });
  const download = make("button", { onclick: () => downloadWork(said, student.value.trim()) }, "Download my work");
  const afresh = () => {
    if (!confirm("Clear all the edits, answers and marks in this chapter?")) return;
    for (const key of storage.keys()) storage.remove(key);
    visit.settled = null;
    location.reload();
  };
  const bar = make("div", { className: "hs hs-run hs-hand-in" }, student, download, make("button", { onclick: afresh }, "Start afresh"), said);
  withRole("exercise")[0].root.closest("section").append(bar);
}
