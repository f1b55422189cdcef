#include "io/table.h"

#include "io/csv_writer.h"
#include "support/testing.h"

namespace fieldwalk::io {
namespace {

TEST(Table, ReadsTheSameNumbersHoweverTheyWereSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("X\tCu\n1\t0.5\n2\t7\n")) utf16 += {letter, '\0'};
  const ScratchFolder folder;
  for (const std::string& text :
       std::vector<std::string>{"X,Cu\n1,0.5\n2,7\n", "\xEF\xBB\xBF\"X\",\"Cu\"\r\n1,0.5\r\n2,7", "x;cu\n1;0,5\n2;7\n",
                                "Survey,\n\n x , CU \n1 , .5\n,\n2 , 7e0,\n", "X,Cu\r1,0.5\r2,7\r",
                                "Title, dated\n2\nX\nCu\n 1  0.5\n2\t7\n", utf16}) {
    const Table table(folder.write("t.csv", text));
    ASSERT_EQ(table.rows(), 2) << text;
    EXPECT_EQ(table.number(0, table.column({"cu"})), 0.5) << text;
    EXPECT_EQ(table.number(1, table.column({"east", "x"})), 2) << text;
  }
}

TEST(Table, FaultsNameTheirPlace) {
  const ScratchFolder folder;
  const auto table = [&](const std::string& text) { return Table(folder.write("t.csv", text)); };
  EXPECT_THAT([&] { table("a,b\n1,2\n\n3\n"); }, is_refused("t.csv, line 4", "1 cells"));
  EXPECT_THAT([&] { table("a,b\n1,\"2\n"); }, is_refused("t.csv", "line 2", "quotation"));
  EXPECT_THAT([&] { table("a,b\n1,x\n").number(0, 1); }, is_refused("line 2", "b is 'x'"));
  EXPECT_THAT([&] { table("a,b\n1,2\n").column({"cu"}); }, is_refused("t.csv", "cu", "a"));
  EXPECT_THAT([&] { table("a,A\n1,2\n").column({"a"}); }, is_refused("2 columns"));
  EXPECT_THAT([&] { table(""); }, is_refused("no rows"));
  EXPECT_THAT([&] { Table(folder / "absent.csv"); }, is_refused("absent.csv"));
}

TEST(Table, WhatIsWrittenReadsBackExactly) {
  const ScratchFolder folder;
  const auto value = [](Index i) { return std::pow(1.001, i % 90000 - 45000) / 3; };
  write_csv(folder / "t.csv", "name,value,none", 300'000,
            [&](CsvRow& row, Index i) { row << "a \"b\",\nc" << value(i) << NAN; });
  const Table table(folder / "t.csv");
  ASSERT_EQ(table.rows(), 300'000);
  for (Index i = 0; i < 300'000; ++i) ASSERT_EQ(table.number(i, 1), value(i));
  EXPECT_EQ(table.text(9, 0), "a \"b\",\nc");
  EXPECT_EQ(table.text(9, 2), "");
}

}  // namespace
}  // namespace fieldwalk::io
