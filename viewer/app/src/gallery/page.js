// The search, and the showing of more cards. Only a few cards are ever in the page at once.

const MORE_AT_ONCE = 240;

class Section {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.grid = /** @type {HTMLElement} */ (element.querySelector(".cards"));
    this.button = /** @type {HTMLElement} */ (element.querySelector("button"));
    this.link = /** @type {HTMLElement} */ (document.querySelector(`nav [href="#${element.id}"]`));
    const template = /** @type {HTMLTemplateElement} */ (element.querySelector("template"));
    this.atFirst = this.grid.children.length;
    this.cards = [...this.grid.children, ...template.content.children];
    this.found = this.cards;
    /** @type {string[] | undefined} */
    this.texts = undefined;
    this.button.addEventListener("click", () => this.showMore());
    this.count();
  }

  /** @param {string[]} words */
  search(words) {
    this.texts ??= this.cards.map((card) => (card.textContent ?? "").toLowerCase());
    const texts = this.texts;
    this.found = this.cards.filter((_, at) => words.every((word) => texts[at]?.includes(word)));
    this.grid.replaceChildren(...this.found.slice(0, this.atFirst));
    this.count();
  }

  showMore() {
    const shown = this.grid.children.length;
    this.grid.append(...this.found.slice(shown, shown + MORE_AT_ONCE));
    this.count();
  }

  count() {
    const left = this.found.length - this.grid.children.length;
    this.button.hidden = left === 0;
    this.button.textContent = `Show more (${left} left)`;
    this.element.hidden = this.link.hidden = this.found.length === 0;
    this.link.lastElementChild?.replaceChildren(String(this.found.length));
  }
}

const sections = [...document.querySelectorAll("section")].map((element) => new Section(element));
const field = /** @type {HTMLInputElement} */ (document.getElementById("search"));

function search() {
  const words = field.value.toLowerCase().split(/\s+/);
  for (const section of sections) section.search(words);
  const hasAny = sections.some((section) => section.found.length > 0);
  document.getElementById("nothing")?.toggleAttribute("hidden", hasAny);
  scrollTo(0, 0);
}

field.addEventListener("input", search);
// `index.html?q=road` opens on a search.
field.value ||= new URLSearchParams(location.search).get("q") ?? "";
if (field.value) search();

// One sound plays at a time. The event does not bubble, so it is caught on its way down.
document.addEventListener(
  "play",
  (event) => {
    for (const player of document.querySelectorAll("audio")) {
      if (player !== event.target) player.pause();
    }
  },
  true,
);
