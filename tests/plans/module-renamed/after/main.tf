terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "7.33.0"
    }
  }
}

provider "google" {
  project = "example-project"
}
module "gke_prod" {
  source = "./gke"
  pools  = { batch = 1, web = 4 }
}
