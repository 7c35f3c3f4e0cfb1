// A page that was opened as a file says why its panels do not move. A browser loads no module from
// there, so this must also work as a plain script: it imports and exports nothing.

if (location.protocol === "file:") {
  const cure =
    "cannot run on a page opened as a file. Run “horsesense serve” and open the address " +
    "that it prints, or put the site on a web server.";
  document.documentElement.dataset.fromDisk = `Python ${cure}`;
  addEventListener("DOMContentLoaded", () => {
    for (const panel of document.querySelectorAll("[data-panel]")) {
      panel.dataset.state = "failed";
      panel.querySelector(".hs-status").textContent = `Python ${cure}`;
    }
    // The front page's race needs no Python, and does run from a file if its script is bundled.
    const notice = document.createElement("p");
    notice.role = "status";
    notice.textContent = `The race ${cure}`;
    document.querySelector("[data-recorded]:has(hs-replay:not(:defined))")?.before(notice);
  });
}
