// A page that was opened as a file says why its panels do not move. A browser loads no module from
// there, so this must also work as a plain script: it imports and exports nothing.

if (location.protocol === "file:") {
  const reason =
    "Python cannot run on a page opened as a file. Run “horsesense serve” and open the address " +
    "that it prints, or put the site on a web server.";
  document.documentElement.dataset.fromDisk = reason;
  addEventListener("DOMContentLoaded", () => {
    for (const panel of document.querySelectorAll("[data-panel]")) {
      panel.dataset.state = "failed";
      panel.querySelector(".hs-status").textContent = reason;
    }
  });
}
