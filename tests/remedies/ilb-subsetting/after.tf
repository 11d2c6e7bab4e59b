terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "6.38.0"
    }
  }
}

provider "google" {
  project = "example-project"
}

resource "google_container_cluster" "main" {
  name                     = "prod"
  location                 = "us-central1"
  remove_default_node_pool = true
  initial_node_count       = 1
}
