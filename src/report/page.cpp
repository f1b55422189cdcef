#include "report/page.h"

#include <fmt/ranges.h>

#include "base/text.h"
#include "report/embedded.h"
#include "report/html.h"

namespace fieldwalk::report {
namespace {

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, escape(text));
}

std::string image(const Picture& picture, std::string_view description) {
  return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", escape(description),
                     base64(encode_png(picture)));
}

std::string row(const std::vector<std::string>& cells, std::string_view tag) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += element(tag, cell);
  return html + "</tr>\n";
}

/// The colour ramp, as viewer.js takes it.
std::string ramp_json() {
  constexpr int steps = 128;
  std::vector<std::string> colours;
  for (int i = 0; i <= steps; ++i) {
    const Colour colour = ramp(static_cast<double>(i) / steps) * 255.0;
    colours.push_back(fmt::format("[{:.0f},{:.0f},{:.0f}]", colour.x, colour.y, colour.z));
  }
  return fmt::format("[{}]", fmt::join(colours, ","));
}

}  // namespace

std::string label_of(const Glossary& glossary, const std::string& parent, std::string key) {
  for (const std::string& name : {fmt::format("{}.{}", parent, key), key}) {
    if (const auto found = glossary.find(name); found != glossary.end()) return std::string(found->second);
  }
  return capitalised(spaced(std::move(key)));
}

void Page::heading(std::string_view text) { body_ += element("h2", text) + '\n'; }
void Page::paragraph(std::string_view text) { body_ += element("p", text) + '\n'; }

void Page::alert(std::string_view text) { body_ += element("aside", text) + '\n'; }

void Page::footer(std::string_view text) { body_ += element("footer", text) + '\n'; }

void Page::fold(const Page& part) {
  body_ += fmt::format("<details>{}\n{}</details>\n", element("summary", part.title_), part.body_);
}

void Page::table(const std::vector<std::string>& header, const Rows& rows) {
  body_ += "<table>" + row(header, "th");
  for (const auto& cells : rows)
    body_ +=
        cells.size() == 1 ? fmt::format(R"(<tr><th colspan="9">{}</th></tr>)", escape(cells[0])) : row(cells, "td");
  body_ += "</table>\n";
}

void Page::figure(const Picture& picture, std::string_view caption, std::optional<Scale> scale) {
  std::string html = image(picture, caption);
  if (scale) {
    const Picture bar = paint(20, [](double right, double /*up*/) { return ramp(right); }, 100);
    html += fmt::format(R"(<div class="scale">{}{}{}</div>)", readable(scale->low), image(bar, "colour scale"),
                        readable(scale->high));
  }
  drawing(html, caption);
}

void Page::drawing(const std::string& markup, std::string_view caption) {
  if (figure_bytes_ + markup.size() > max_figure_bytes)
    return paragraph(fmt::format("This file has no room for a figure: {}", caption));
  figure_bytes_ += markup.size();
  body_ += "<figure>" + markup + element("figcaption", caption) + "</figure>\n";
}

void Page::viewer(std::string_view kind, std::string_view description, const Arrays& arrays) {
  body_ += fmt::format(R"(<form class="viewer" data-viewer="{}" data-description="{}">)", kind, escape(description));
  body_ += "<noscript>This viewer needs JavaScript.</noscript>\n";
  for (const auto& [name, array] : arrays) {
    body_ += fmt::format(R"(<script type="text/plain" data-name="{}" data-coding="{}">)", name, array.coding);
    body_.append(array.text).append("</script>\n");
  }
  body_ += "</form>\n";
}

std::string Page::html() const {
  // The viewers' own scripts need the common ones before them.
  std::string scripts;
  for (const bool is_common : {true, false}) {
    for (const auto& [path, text] : embedded_files()) {
      if (path.ends_with(".js") && path.starts_with("report/") == is_common)
        scripts += fmt::format("<script>\n{}</script>\n", text);
    }
  }
  // The policy has the browser refuse anything from outside the file.
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en" data-ramp="{}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
{}<style>
{}</style>
{}
{}{}</html>
)",
                     ramp_json(), element("title", title_), embedded_files().at("report/page.css"),
                     element("h1", title_), body_, scripts);
}

}  // namespace fieldwalk::report
