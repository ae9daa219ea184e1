// What a map shows on top of the ground: boxes, lines and circles.

const LARGEST_RADIUS = 26;
const number = (value) => value.toLocaleString("en");
const counted = (count, unit) => `${number(count)} ${count === 1 ? unit.replace(/s$/, "") : unit}`;

function described(label, details) {
  const piece = ([text, role]) => (role ? element(role === "muted" ? "span" : "mark", role, text) : text);
  const paragraph = (text) => element("p", "", ...(typeof text === "string" ? [text] : text.map(piece)));
  return element("div", "details event-0", element("strong", "", label), ...details.map(paragraph));
}

function drawBoxes(map, boxes, tone) {
  for (const [south, west, north, east, shade, label, details] of boxes) {
    const options = { className: `box event-${tone}`, fillOpacity: shade === null ? 0 : 0.05 + 0.65 * shade };
    const box = L.rectangle([[south, west], [north, east]], options).addTo(map);
    if (label) box.bindTooltip(() => described(label, details), { sticky: true });
  }
}

function drawLines(map, lines) {
  for (const tone of new Set(lines.map((line) => line[4]))) {
    const ends = lines.filter((line) => line[4] === tone).map((line) => [line.slice(0, 2), line.slice(2, 4)]);
    const opacity = Math.max(0.22, Math.min(0.8, 6 / Math.sqrt(lines.length)));
    L.polyline(ends, { className: `link event-${tone}`, opacity, interactive: false }).addTo(map);
  }
}

function readPoints(rows) {
  return rows
    .map(([lat, lon, label, count, tone, hollow, details, key, places]) => (
      { lat, lon, label, count, tone, hollow, details, key, places }
    ))
    .sort((first, second) => second.count - first.count);
}

// Each point joins a larger one of its kind within `reach` pixels, so a circle always stands on a real place.
function gathered(map, points, reach) {
  const view = map.getBounds().pad(0.3);
  const cells = new Map();
  const circles = [];
  for (const point of points) {
    if (!view.contains([point.lat, point.lon])) continue;
    const at = map.project([point.lat, point.lon]);
    const cell = (step) => {
      const [x, y] = [Math.floor(at.x / reach) + (step % 3) - 1, Math.floor(at.y / reach) + Math.floor(step / 3) - 1];
      return `${x} ${y} ${point.tone} ${point.hollow}`;
    };
    const around = [4, 0, 1, 2, 3, 5, 6, 7, 8].flatMap((step) => cells.get(cell(step)) ?? []);
    let circle = around.find((other) => other.at.distanceTo(at) < reach);
    if (!circle) {
      circles.push((circle = { at, points: [], count: 0, places: 0 }));
      cells.set(cell(4), [...(cells.get(cell(4)) ?? []), circle]);
    }
    circle.points.push(point);
    circle.count += point.count;
    circle.places += point.places;
  }
  const largest = Math.max(...circles.map((circle) => circle.count));
  const [least, most] = reach > 10 ? [4, LARGEST_RADIUS] : [2.5, 12];
  const radiusOfOne = Math.min(least * 1.2, most / Math.sqrt(largest));
  for (const circle of circles) circle.radius = Math.max(least, radiusOfOne * Math.sqrt(circle.count));
  return circles;
}

function drawCircles(layer, circles, unit, onClick) {
  layer.clearLayers();
  // Rings lie lowest and small circles highest, so that each can be clicked.
  const order = (a, b) => b.points[0].hollow - a.points[0].hollow || b.count - a.count;
  for (const circle of circles.toSorted(order)) {
    const [{ lat, lon, label, tone, hollow }] = circle.points;
    const className = `point event-${tone} ${hollow ? "ring" : "dot"}`;
    const others = circle.places > 1 ? ` and ${number(circle.places - 1)} more` : "";
    const tip = () => described(label + others, unit ? [counted(circle.count, unit)] : []);
    const radius = (circle.radius += hollow ? 4 : 0);
    const marker = L.circleMarker([lat, lon], { radius, className, bubblingMouseEvents: false }).addTo(layer);
    marker.on("click", () => onClick(circle));
    if (label) marker.bindTooltip(tip, { direction: "top", offset: [0, -radius] });
    if (unit && !hollow && radius >= 6 + 2.6 * Math.min(4, `${circle.count}`.length)) {
      const text = circle.count.toLocaleString("en", { notation: "compact" });
      const icon = L.divIcon({ html: element("span", "count", text), className: "name", iconSize: [0, 0] });
      L.marker([lat, lon], { icon, interactive: false, keyboard: false }).addTo(layer);
    }
  }
}
