// Conveniences of the reader, which works without them.
(() => {
  const book = document.querySelector(".book");
  let current = null;

  function pair(element) {
    for (const lit of book.querySelectorAll(".paired")) lit.classList.remove("paired");
    if (!element) return;
    for (const twin of book.querySelectorAll(`[data-pair="${element.dataset.pair}"]`)) twin.classList.add("paired");
  }
  book.addEventListener("pointerover", (event) => pair(event.target.closest("[data-pair]")));

  // Keep a selection within the witness that it began in.
  book.addEventListener("pointerdown", (event) => {
    for (const side of ["base", "other"]) book.classList.toggle(`selecting-${side}`, !!event.target.closest(`.${side}`));
  });

  function step(direction) {
    const all = [...book.querySelectorAll(".base [data-pair]")];
    const differences = all.filter((element, i) => element.dataset.pair !== all[i - 1]?.dataset.pair);
    const top = (element) => element.getBoundingClientRect().top;
    const inView = current && top(current) > 0 && top(current) < innerHeight;
    const index = inView ? differences.indexOf(current) + direction : differences.findIndex((d) => top(d) > 0);
    current = differences[index] ?? current;
    current?.scrollIntoView({ block: "nearest" });
    pair(current);
  }
  for (const button of book.querySelectorAll("[data-step]")) {
    button.parentElement.hidden = false;
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }

  // In vertical setting the wheel turns the scroll, until it reaches an end.
  if (book.matches(".vertical")) {
    const turn = (event) => {
      if (event.ctrlKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
      const before = book.scrollLeft;
      book.scrollLeft -= event.deltaY;
      if (book.scrollLeft !== before) event.preventDefault();
    };
    book.addEventListener("wheel", turn, { passive: false });
  }
})();
