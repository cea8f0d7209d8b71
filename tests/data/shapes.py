"""The layouts of well-known teaching files, filled with made-up values.

In a row's pattern, {2} is a number with two decimals, {c2} the same with a decimal comma, {i} a
whole number, {n} the row's number, {y} a year, and {a/b} one of several texts.
"""

# ruff: noqa: E501
import random
import re
from typing import NamedTuple

ROWS = 30


class Shape(NamedTuple):
    above: str
    row: str
    names: str | int
    """Separated by |, or else the number of columns in a file without a header."""
    kinds: str
    """A letter for each column: number, date or text."""
    below: str = ""

    def written(self, rows=ROWS):
        """The file, and the value of each number with decimals, row by row."""
        pick, numbers = random.Random(self.row), []

        def fill(code, n):
            if "/" in code:
                return code.split("/")[(n * 7 + n // 3) % len(code.split("/"))]
            if code in "iny":
                return str({"i": pick.randint(10, 900), "n": n, "y": 1950 + n}[code])
            text = f"{pick.uniform(0, 90):.{code[-1]}f}"
            numbers[-1].append(float(text))
            return text.replace(".", ",") if code[0] == "c" else text

        lines = []
        for n in range(1, rows + 1):
            numbers.append([])
            lines.append(re.sub(r"\{(.*?)\}", lambda m, n=n: fill(m[1], n), self.row) + "\n")
        return self.above + "".join(lines) + self.below, numbers


_CERTIFICATE = """Reference data
Dataset Name:  Gauge (Gauge.dat)

File Format:   ASCII
               Certified Values  (lines 31 to 46)
               Data              (lines 61 to 96)

Reference:     Smith, J., 1967.
               Journal of Gauges, 62, pp. 819-841.

Data:          1 Response Variable (y)
               1 Predictor Variable (x)
               30 Observations

Model:         2 Parameters (B0,B1)

               y = B0 + B1*x + e

     Parameter          Estimate             of Estimate

        B0        -0.362323073774029     0.132818234301152
        B1         1.10211681802045      0.329796848199937E-03

     Standard Deviation   0.784796396144373

     R-Squared            0.989993745883712

Regression    1     3255954.13232369   3255954.13232369   4436385.54079785
Residual     28     16.6173985294224   0.682864662630069


Data:       y          x
"""
_LICENCE = "# ------\n# USE OF DATA\n# \n# Free to all, with credit; ask (303 555 0100)\n#\n"

SHAPES = {
    "housing": Shape("", " {5}  {2}   {3}  {0/1}  {4}  {i}.0  {2}", 7, "nnnnnnn"),
    "iris": Shape("", "{1},{1},{1},{Iris-a/Iris-b/Iris-c}", 4, "nnnt", "\n\n"),
    "abalone": Shape("", "{M/F/I},{3},{3},{4},{i}", 5, "tnnnn"),
    "wdbc": Shape("", "8423{i},{M/B},{2},{2},{5}", 5, "ntnnn"),
    "adult": Shape(
        "",
        "{i}, {State-gov/Private/?}, {i}, {11th/HS-grad/Masters}, {<=50K/>50K}",
        5,
        "ntntt",
        "\n",
    ),
    "adult test": Shape("|1x3 Cross validator\n", "{i}, {Gov/Private}, {i}, {a./b.}", 4, "ntnt"),
    "airfoil": Shape("", "{i}\t{1}\t{4}\t{8}\t{3}", 5, "nnnnn"),
    "yacht": Shape("", "-{1} {3}{ /  }{2} {3} {2}{/ }", 5, "nnnnn", "\n"),
    "seeds": Shape("", "{2}\t{2}{\t/\t/\t/\t/\t\t}{4}\t{3}\t{1/2/3}", 5, "nnnnn"),
    "ecoli": Shape("", "{AAT_A/ACEA_B}{n}   {2}  {2}  {2}   {cp/im}", 5, "tnnnt"),
    "air quality": Shape(
        "Date;Time;CO(GT);PT08.S1(CO);AH;;\n",
        "{10/13/24}/03/2004;{18/19}.00.00;{c1};{i};{c4};;",
        "Date|Time|CO(GT)|PT08.S1(CO)|AH",
        "dtnnn",
        ";;;;;;\n" * 5,
    ),
    "student": Shape(
        "school;age;Mjob;G1;G3\n",
        '"{GP/MS}";{i};"{at_home/other}";"{i}";{i}',
        "school|age|Mjob|G1|G3",
        "tntnn",
    ),
    "bank": Shape(
        '"age";"job";"emp.var.rate";"y"\n',
        '{i};"{admin./unknown/blue-collar}";{1};"{no/yes}"',
        "age|job|emp.var.rate|y",
        "ntnt",
    ),
    "imports": Shape("", "{3/-1},{164/?/?},{audi/bmw},{two/four/?},{2},{i}", 6, "nnttnn"),
    "forest fires": Shape(
        "X,month,day,FFMC,area\n",
        "{i},{mar/oct},{fri/sat},{1},{2}",
        "X|month|day|FFMC|area",
        "nttnn",
    ),
    "votes": Shape("", "{left/right},{y/n/?},{n/y},{y/n/n}", 4, "tttt"),
    "auto": Shape(
        "mpg\tcylinders\thorsepower\tweight\tname\n",
        '{1}   {4/8}   {1}      {i}.\t"{ford pinto/buick sky 320}"',
        "mpg|cylinders|horsepower|weight|name",
        "nnnnt",
    ),
    "college": Shape(
        ",Private,Apps,S.F.Ratio\n",
        "{St. Mary's/Alma} College {n},{Yes/No},{i},{1}",
        "column 1|Private|Apps|S.F.Ratio",
        "ttnn",
    ),
    "hitters": Shape(
        '"","AtBat","League","Salary"\n',
        '"-Al B{n}",{i},"{A/N}",{NA/475/91.5}',
        "column 1|AtBat|League|Salary",
        "tntn",
    ),
    "prostate": Shape(
        "\tlcavol\tage\tpgg45\tlpsa\ttrain\n",
        "{n}\t-{9}\t{i}\t  {0/5}\t {7}\t{T/F}",
        "column 1|lcavol|age|pgg45|lpsa|train",
        "nnnnnt",
    ),
    "heart disease": Shape(
        "row.names,sbp,ldl,famhist,chd\n",
        "{n},{i}, {2},{Present/Absent},{0/1}",
        "row.names|sbp|ldl|famhist|chd",
        "nnntn",
    ),
    "printed frame": Shape("  speed dist\n", "{n}     {1}    {i}", "column 1|speed|dist", "nnn"),
    "titanic": Shape(
        "Id,Survived,Name,Age,Ticket,Fare,Cabin\n",
        '{n},{0/1},"Brown, Mr. Al {""Bo""/O\'Neil} {n}",{22/0.42/},{PC 175/113803/A. 21},{4},{C85//}',
        "Id|Survived|Name|Age|Ticket|Fare|Cabin",
        "nntntnt",
    ),
    "gapminder": Shape(
        "country\tyear\tlifeExp\n",
        "{Congo, Dem. Rep./Korea, Rep./Cote d'Ivoire}\t{y}\t{3}",
        "country|year|lifeExp",
        "tnn",
    ),
    "certificate": Shape(_CERTIFICATE, "           {1}        {1}", "y|x", "nn"),
    "observatory": Shape(
        _LICENCE + "# year     mean      unc\n", "  {y}   {2}     {2}", "year|mean|unc", "nnn"
    ),
    "observatory, headings on two lines": Shape(
        _LICENCE + "#            decimal     average   #days\n#             date\n",
        "{y}   3    {3}      {2}     -1",
        5,
        "nnnnn",
    ),
    "temperature index": Shape(
        "   GLOBAL Index in 0.01 degrees   base period: 1951-1980\n\n"
        "      sources:  A-v4 1880-11/2025 + B\n      Notes: 1950 DJF = Dec 1949 - Feb 1950 ;  *** = missing\n\n"
        "                  AnnMean\nYear   Jan  Feb    J-D  Year\n",
        "{y}   -{i}  {i}    {***/5/7}  {y}",
        "Year|Jan|Feb|J-D|Year (2)",
        "nnnnn",
        "Year   Jan  Feb    J-D  Year\n\nDivide by 100 to get changes in degrees (deg-C).\n\n"
        "Example      --      Table Value :      40\n        change :    0.40 deg-C  or  0.72 deg-F\n",
    ),
    "smoothed index": Shape(
        "Land-Ocean Index (C)\n--------------------\n\nYear No_Smoothing  Lowess(5)\n-------------\n",
        "{y}     -{2}     {2}",
        "Year|No_Smoothing|Lowess(5)",
        "nnn",
    ),
    "weather station": Shape(
        "Oxbridge\nLocation: 450900E 207200N, Lat 51.761 Lon -1.262, 63 metres amsl\n"
        "Missing data is marked by  ---.\n   yyyy  mm   tmax    rain     sun\n              degC      mm   hours\n",
        "   {y}   1    {1}    {1}     {---/5.5}",
        "yyyy|mm|tmax|rain|sun",
        "nnnnn",
    ),
    "anomalies": Shape(
        "Global Anomalies, January-December\nUnits: Degrees Celsius\nBase Period: 1901-2000\nMissing: -999\nYear,Value\n",
        "{y},-{2}",
        "Year|Value",
        "nn",
    ),
    "eurostat": Shape(
        "unit,sex,age,geo\\time\t2019 \t2018 \t2017 \n",
        "PC,{F/M},Y15-64,A{n}\t{1} \t{1} \t{: /5.5 }",
        "unit,sex,age,geo\\time|2019|2018|2017",
        "tnnn",
    ),
    "fred": Shape("DATE,DGS10\n", "{y}-01-02,{4.06/./3.9}", "DATE|DGS10", "dn"),
    "fred text": Shape(
        "Title:               Jobless Rate\nSource:              A Bureau\nDate Range:          1948-01-01 to 2020-01-01\n"
        "Last Updated:        2020-02-07 7:47 AM CST\nNotes:               Persons 16 years of age and older, who\n"
        "                     reside in 1 of the 50 states, and who work.\n\nDATE       VALUE\n",
        "{y}-01-01   {1}",
        "DATE|VALUE",
        "dn",
    ),
    "factors": Shape(
        "This file was created using the 202312 database.\nThe 1-month return is from A and B, Inc.\n\n,Mkt-RF,SMB,RF\n",
        "{y}07,    {2},   -{2},    {2}",
        "column 1|Mkt-RF|SMB|RF",
        "nnnn",
        "\nCopyright 2023 A. Author\n",
    ),
    "stata": Shape(
        "make\tprice\trep78\n", '"{AMC Pacer/VW Bus}"\t{i}\t{3//.}', "make|price|rep78", "tnn"
    ),
    "spss": Shape("id;Größe;Gewicht\n", "{n};{c2};{ /,5/71,25}", "id|Größe|Gewicht", "nnn"),
    "german office": Shape(
        "Tabelle: 12411-0001\nBevölkerung: Deutschland, Stichtag;;\nFortschreibung;;\nStichtag;Anzahl;Quote\n",
        "31.12.{y};{i};{c1}",
        "Stichtag|Anzahl|Quote",
        "dnn",
        '__________\n"Bis 1989: Früheres Gebiet\nAb 2011: Zensus."\n© Ein Amt, 2020\nStand: 01.02.2020 / 10:11:12\n',
    ),
    "french excel": Shape(
        "Ville;Prix (€);Taux, en %\n",
        "{Le Mans/L'Isle};{i} 200,50 €;{c1}",
        "Ville|Prix (€)|Taux, en %",
        "tnn",
    ),
    "headerless decimal commas": Shape("", "{c1};{c2}", 2, "nn"),
    "tabs and decimal commas": Shape("", "{c1}\t{c2}\t{c3}", 3, "nnn"),
    "blanks and decimal commas": Shape("x y\n", "{c1} {c2}", "x|y", "nn"),
    "one column of decimal commas": Shape("poids\n", "{c2}", "poids", "n"),
    "one column": Shape("Weights, in grams\n\nbody weight\n", "{2}", "body weight", "n"),
    "octave": Shape(
        "# Created by Octave 5.2, Mon Jan 1\n# name: X\n# type: matrix\n# rows: 30\n# columns: 2\n",
        " {6} {6}",
        2,
        "nn",
    ),
    "matlab": Shape("% size price\n", "   {7}e+00   {7}e+00", "size|price", "nn"),
    "matrix": Shape("", "{1} {2} {1};", 3, "nnn"),
    "fenced": Shape("```csv\nk,x\n", "{a/b},{1}", "k|x", "tn", "```\n"),
    "numpy": Shape("# x,y\n", "{9}e+00,{9}e+00", "x|y", "nn"),
    "sizes above the data": Shape("30,2,setosa,virginica\n", "{1},{1},{0/1}", 3, "nnn"),
    "count above the data": Shape("30\n", "{1} {1} {0/1}", 3, "nnn"),
    "markdown": Shape("| x | y |\n|---|--:|\n", "| {1} | {2} |", "x|y", "nn"),
    "sql": Shape("  x  |  y\n-----+-----\n", " {1} | {2}", "x|y", "nn", "(30 rows)\n"),
    "prices": Shape(
        "Date,Close/Last,Volume\n", '"Jan 15, {y}",${2},"{i},000"', "Date|Close/Last|Volume", "dnn"
    ),
    "lists in cells": Shape(
        "film,genres,score\n", "F{n},{A|B|C|D/A|B|C|E},{1}", "film|genres|score", "ttn"
    ),
    "cities in blanks": Shape(
        "City            Rain   Deaths\n",
        "{Akron, OH   /San Jose, CA}    {i}   {2}",
        "City|Rain|Deaths",
        "tnn",
    ),
    "thousands in blanks": Shape("size  price\n", "{i}  {i},500.5", "size|price", "nn"),
    "times": Shape("when,load\n", "{y}-01-02 10:30:00,{1}", "when|load", "dn"),
    "scratch column": Shape("year,sales,\n", "{y},{1},{i}", "year|sales|column 3", "nnn"),
    "row names": Shape("x,y\n", "r{n},{1},{2}", "column 1|x|y", "tnn"),
    "row names after a margin": Shape(",x,y\n", ",r{n},{1},{2}", "column 1|x|y", "tnn"),
    "a bare hash": Shape("#   date   mean\n", " {y}  {3}  {2}", 3, "nnn"),
    "a caption": Shape("# Monthly means\n", "{y} {2}", 2, "nn"),
    "a count of rooms": Shape("# of rooms,price\n", "{i},{2}", "# of rooms|price", "nn"),
    "buoy": Shape("#YY  WSPD  PRES\n#yr  m/s   hPa\n", "{y} {1} {1}", "YY|WSPD|PRES", "nnn"),
    "grouped headings": Shape(
        "A diet\nid,Before,,After,\n,weight,pulse,weight,pulse\n",
        "p{n},{1},{i},{1},{i}",
        "id|Before weight|Before pulse|After weight|After pulse",
        "tnnnn",
    ),
    "years under groups": Shape(
        "shop;Sales;;Cost;\n;2019;2020;2019;2020\n",
        "s{n};{1};{1};{1};{1}",
        "shop|Sales 2019|Sales 2020|Cost 2019|Cost 2020",
        "tnnnn",
    ),
    "wrapped headings": Shape(
        "Body,Heart\nweight,rate\n", "{1},{1}", "Body weight|Heart rate", "nn"
    ),
    "settings above": Shape("Operator,Ann\nSite,North\nx,y\n", "{1},{1}", "x|y", "nn"),
    "symbols and units": Shape("Length;Period\nL;T\nm;s\n\n", "{1};{2}", "Length|Period", "nn"),
    "monthly, then annual": Shape(
        ",a,b\n", "{y}07,{2},{2}", "column 1|a|b", "nnn", "\n Annual\n,a,b\n1990,3,4\n1991,5,6\n"
    ),
    "results beside": Shape("x,y,,slope,1.9\n", "{1},{2},,,", "x|y", "nn"),
    "results below": Shape("n,x,y\n", "p{n},{1},{2}", "n|x|y", "tnn", "\nslope,1.9,\nR2,0.9,\n"),
    "optional remarks": Shape("x,y,note\n", "{1},{2}{//,wet}", "x|y|note", "nnt"),
    "logger": Shape("clock,temp\n", "{9/10/11}:{05/30/45}:00,{1}", "clock|temp", "nn"),
    "headerless clock": Shape("", "{9/10/11}:{05/30/45} {AM/PM},{1}", 2, "nn"),
    "race": Shape("name;time;km\n", "R{n};{48:10/1:02:33/59:01};{c1}", "name|time|km", "tnn"),
    "monthly": Shape("month,sales\n", "{Jan/Apr/Jul/Oct}-{98/99/00},{2}", "month|sales", "dn"),
    "months as headings": Shape(
        "shop,Jan-21,Feb-21\n", "S{n},{1},{1}", "shop|Jan-21|Feb-21", "tnn"
    ),
    "short years": Shape("born,kg\n", "15-Mar-{60/69/81},{1}", "born|kg", "dn"),
    "form": Shape(
        '"Timestamp","Height"\n',
        '"{y}/03/15 {9/10}:22:33 {AM/PM} GMT+1","{1}"',
        "Timestamp|Height",
        "dn",
    ),
    "accounts": Shape(
        "account,zip,due\n", "123456789012345678{1/2/3},0{i}4,{2}", "account|zip|due", "tnn"
    ),
    "headerless names": Shape("", "{Ann Lee/Bo Ek} {n},{1}", 2, "tn"),
}
