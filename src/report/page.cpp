#include "report/page.h"

#include <fmt/core.h>

#include "report/html.h"

namespace fieldwalk::report {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 1020px; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 1px solid #ccc; margin-top: 1.4em }
figure { display: inline-block; vertical-align: top; margin: 0 16px 16px 0; max-width: min(480px, 100%) }
figure > * { display: block; max-width: 100% }
figcaption { font-size: 13px; color: #555; width: 0; min-width: max(100%, 200px) }
aside { background: #fde3df; border-left: 5px solid #c22; padding: .6em 1em; margin: 1em 0; font-weight: bold }
.scale { display: flex; gap: 6px; align-items: center; font-size: 12px }
.scale img { flex: 1; height: 10px; width: 0 }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
td, th { text-align: left; vertical-align: top; padding: 2px 18px 2px 0; border-bottom: 1px solid #eee; overflow-wrap: anywhere }
td:first-child { white-space: nowrap }
)";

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

}  // namespace

void Page::heading(std::string_view text) { body_ += element("h2", text) + '\n'; }
void Page::paragraph(std::string_view text) { body_ += element("p", text) + '\n'; }

void Page::alert(std::string_view text) { body_ += element("aside", text) + '\n'; }

void Page::list(const std::vector<std::string>& items) {
  body_ += "<ul>";
  for (const std::string& item : items) body_ += element("li", item);
  body_ += "</ul>\n";
}

void Page::table(const std::vector<std::string>& header, const Rows& rows) {
  body_ += "<table>" + row(header, "th");
  for (const auto& cells : rows) body_ += row(cells, "td");
  body_ += "</table>\n";
}

void Page::figure(const Picture& picture, std::string_view caption, std::optional<Scale> scale) {
  body_ += "<figure>" + image(picture, caption);
  if (scale) {
    const Picture bar = paint(20, [](double right, double /*up*/) { return ramp(right); }, 100);
    body_ += fmt::format(R"(<div class="scale">{}{}{}</div>)", readable(scale->low), image(bar, "colour scale"),
                         readable(scale->high));
  }
  body_ += element("figcaption", caption) + "</figure>\n";
}

void Page::drawing(const std::string& svg, std::string_view caption) {
  body_ += "<figure>" + svg + element("figcaption", caption) + "</figure>\n";
}

std::string Page::html() const {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
      "<meta name=\"viewport\" content=\"width=device-width\">{}<style>{}</style>\n{}\n{}</html>\n",
      element("title", title_), style, element("h1", title_), body_);
}

}  // namespace fieldwalk::report
