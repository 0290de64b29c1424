// Draws the page from its data, which is what `ttops correlate --json` prints and a few more members.
/* global pick, drawSummary, drawTrend, drawOutcomes, drawHeatMap, drawChanges, drawErrors, drawConfigurations */

function drawPage(data) {
  const filterBy = drawConfigurations(data);

  drawSummary(data);
  drawTrend(data);
  drawOutcomes(data);
  drawHeatMap(data, filterBy);
  drawChanges(data, filterBy);
  drawErrors(data);
  pick("main").hidden = false;
}

drawPage(JSON.parse(pick("#data").textContent));
