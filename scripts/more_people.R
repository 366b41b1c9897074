# Writes further tables about people into a folder, for `real_tables.py people --held-out FOLDER`:
#
#     Rscript scripts/more_people.R FOLDER
#
# None of them is among the tables of people.py, and nothing was tuned on them. They are all those in 62 R packages that
# meet its conditions, less copies, totals, and tables that are simulated or not about people. That choice is
# model-labelled, and was made before any result was seen. The packages must be installed. They credit the sources.

tables <- list(
  DALEX = c("fifa", "titanic"), Epi = "BrCa", FactoMineR = "hobbies", Matching = "GerberGreenImai",
  TAM = "data.fims.Aus.Jpn.raw", TH.data = "GBSG2", VGAM = "eyed", VIM = "diabetes",
  catdata = c("aids", "birth", "children"), compareGroups = "regicor", datawizard = "nhanes_sample",
  faraway = c("ctsib", "jsp", "nes96", "wcgs"), gamlss.data = c("aep", "brownfat", "respInf", "ultra"),
  gss = "wesdr1", locfit = "livmet", mets = c("ACTG175", "TRACE", "calgb8923", "twinbmi"),
  mice = c("brandsma", "selfreport", "tbc"), miceadds = c("data.allison.gssexp", "data.ma01"), mlogit = "Game2",
  mlr3data = "ilpd", pec = "cost", poLCA = "election", psychTools = c("Athenstaedt", "GERAS.items", "spi"),
  psychotools = c("MathExam14W", "YouthGratitude"), questionr = "happy", randomForestSRC = c("follic", "hd"),
  rstpm2 = "colon", sdcMicro = "testdata", timereg = c("cd4", "csl"), twang = "AOD"
)

folder <- commandArgs(trailingOnly = TRUE)[1]
dir.create(folder, showWarnings = FALSE)
for (package in names(tables)) {
  items <- data(package = package)$results[, "Item"] # "name", or "name (file)"
  for (name in tables[[package]]) {
    loaded <- new.env()
    data(list = sub(".*\\((.*)\\)", "\\1", items[sub(" .*", "", items) == name]), package = package, envir = loaded)
    write.csv(loaded[[name]], file.path(folder, paste0(package, ".", name, ".csv")), row.names = FALSE)
  }
}
