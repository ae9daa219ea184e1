// Fills the empty map that folium made. See webapp/maps.py for the data.

function drawMap(map, data) {
  const tell = (name, detail) => window.frameElement?.dispatchEvent(new CustomEvent(name, { detail }));
  const first = { points: readPoints(data.points), cellKm: data.cell_km };
  let shown = first;
  let circles = [];
  let writeNames = () => {};

  map.attributionControl.setPrefix("Leaflet").addAttribution("Natural Earth, GeoNames");
  L.control.scale({ imperial: false, position: "bottomright" }).addTo(map);
  addLegend(map, data);
  if (data.tiles) addTileSwitch(map, data.tiles);
  explain();
  const [zoom, lat, lon] = location.hash.slice(1).split("/").map(parseFloat);
  if (Number.isFinite(zoom + lat + lon)) map.setView([lat, lon], zoom, { animate: false });
  else map.fitBounds(data.view, { padding: [44, 44], maxZoom: 8, animate: false });
  drawBoxes(map, data.boxes, data.scale?.[3] ?? 0);
  drawLines(map, data.lines);
  const layer = L.layerGroup().addTo(map);

  function explain() {
    const zoomIn = data.tiles === undefined ? "" : "; zoom in for each one";
    document.getElementById("note").textContent = [
      data.note,
      data.unit && `A circle’s area shows its ${data.unit}. Places that would overlap share a circle until you zoom in.`,
      shown.cellKm && `Places are merged in squares of ${number(shown.cellKm)} km${zoomIn}.`,
    ].filter(Boolean).join(" ");
  }

  function redraw() {
    circles = gathered(map, shown.points, !data.unit ? 4 : map.getZoom() >= 9 ? 12 : 22);
    drawCircles(layer, circles, data.unit, open);
    writeNames(circles);
    explain();
  }

  function open({ points, places }) {
    const [point] = points;
    const bounds = L.latLngBounds(points.map(({ lat, lon }) => [lat, lon]));
    const wasMerged = places > points.length;
    const canPart = wasMerged || !bounds.getSouthWest().equals(bounds.getNorthEast());
    if (canPart && map.getZoom() < map.getMaxZoom()) {
      map.setView(bounds.getCenter(), Math.min(map.getBoundsZoom(bounds.pad(0.5)), map.getZoom() + 2.5));
      return;
    }
    if (point.key) tell("map-select", { key: point.key, keys: points.map(({ key }) => key) });
    const entries = points.filter(({ details }) => details.length).slice(0, 20);
    const content = element("div", "", ...entries.map(({ label, details }) => described(label, details)));
    if (entries.length) map.openPopup(content, [point.lat, point.lon], { maxWidth: 340, maxHeight: 280 });
  }

  // A merged map asks its own address for the detail of what is in view.
  let asking;
  async function refine() {
    asking?.abort();
    asking = new AbortController();
    const address = new URL(location);
    address.searchParams.set("bounds", map.getBounds().pad(0.3).toBBoxString());
    const reply = await fetch(address, { signal: asking.signal }).then((r) => r.json()).catch(() => null);
    if (!reply?.points) return;
    shown = { points: readPoints(reply.points), cellKm: reply.cell_km };
    redraw();
  }

  map.on("moveend", () => {
    redraw();
    if (first.cellKm && data.tiles !== undefined) refine();
  });
  if (data.pickable) {
    const pin = L.circleMarker([0, 0], { radius: 7, className: "point dot event-1", interactive: false });
    map.getContainer().classList.add("pickable");
    map.on("click", ({ latlng }) => {
      pin.setLatLng(latlng).addTo(map);
      tell("map-pick", { lat: latlng.lat, lon: latlng.wrap().lng });
    });
  }
  window.showPlace = (lat, lon) => map.setView([lat, lon], Math.max(map.getZoom(), 9));
  redraw();
  drawOutlines(map, data.outlines);
  if (!data.tiles?.on) nameWriter(map, data.labels).then((writer) => (writeNames = writer)(circles));
}

function addControl(map, position, content) {
  L.DomEvent.disableClickPropagation(content);
  Object.assign(L.control({ position }), { onAdd: () => content }).addTo(map);
}

function addLegend(map, { legend, scale }) {
  const rows = legend.map(([label, tone, shape]) => element("p", "", element("i", `${shape} event-${tone}`), label));
  if (scale) {
    const [label, low, high, tone] = scale;
    rows.push(element("p", "", label), element("p", "muted", low, element("i", `ramp event-${tone}`), high));
  }
  if (rows.length) addControl(map, "bottomleft", element("div", "panel legend", ...rows));
}

// The page is loaded again, because only then does its policy admit the tile server.
function addTileSwitch(map, { on, host }) {
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: on });
  const label = element("label", "panel", box, "Streets");
  label.title = `Loads pictures from ${host}, which then learns which area you look at.`;
  box.addEventListener("change", () => {
    const address = new URL(location);
    const { lat, lng } = map.getCenter();
    address.searchParams.set("tiles", box.checked ? "1" : "0");
    address.hash = [map.getZoom(), lat, lng].join("/");
    location.replace(address);
  });
  addControl(map, "topright", label);
}
