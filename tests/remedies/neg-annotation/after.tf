terraform {
  required_providers {
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = "2.38.0"
    }
  }
}

provider "kubernetes" {
}

resource "kubernetes_service" "web" {
  metadata {
    name = "web"
  }

  spec {
    port {
      port = 8080
    }
  }
}
