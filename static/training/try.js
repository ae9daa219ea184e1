// Shows a tried sentence. Verbs that were found answer at once; any other word asks the server.
const question = document.getElementById("question");
question.elements.text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    question.requestSubmit();
  }
});

const data = document.getElementById("answer");
if (data) show(JSON.parse(data.textContent));

function show({ text, tokens, events, verb }) {
  const characters = Array.from(text); // spans count code points
  const quote = ([start, end]) => characters.slice(start, end).join("");
  const holds = ([start, end], token) => start <= token[0] && token[1] <= end;
  const sentence = document.getElementById("tried");
  const reading = document.getElementById("reading");

  const words = tokens.map((token, index) => {
    const event = events.find((each) => holds(each.verb, token));
    const word = document.createElement("button");
    word.textContent = quote(token);
    if (event) {
      word.type = "button";
      word.className = "verb";
      word.addEventListener("click", () => light(event));
    } else {
      Object.assign(word, { name: "verb", value: token.join("-"), tabIndex: -1 });
    }
    sentence.append(quote([tokens[index - 1]?.[1] ?? 0, token[0]]), word);
    return { word, token, event };
  });

  function light(chosen) {
    for (const { word, token, event } of words) {
      word.classList.toggle("place", chosen.locations.some((span) => holds(span, token)));
      if (event) word.ariaPressed = event === chosen;
    }
    const places = chosen.locations.map(quote).join("; ") || "no location";
    reading.textContent = `${quote(chosen.verb)} → ${places} (${Math.round(100 * chosen.confidence)}% sure)`;
  }

  const first = events.find((event) => (verb.length ? event.verb[0] === verb[0] : event.locations.length)) ?? events[0];
  if (first) light(first);
  else reading.textContent = "No verb was found. Click the word that names the event.";
}
